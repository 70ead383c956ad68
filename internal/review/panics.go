package review

import "github.com/stile/stile/internal/syntax"

// maxBroken is how many files a check may panic on before it is given up. Each costs another run.
const maxBroken = 3

// attempt runs a check. If that panics with a file in hand, it names the file and runs again without it.
func (p *Pass) attempt(check Check) {
	found, spared := len(p.report.Findings), len(p.report.Spared)
	p.broken = nil
	for {
		p.current = nil
		if !panics(func() { check.Run(p) }) {
			return
		}
		p.forget() // some of it may be half built, and would show a name as unused
		if p.current == nil || len(p.broken) == maxBroken {
			p.failure = syntax.ErrInternal
			return
		}
		p.broken = append(p.broken, p.current)
		p.Skip(p.current.now.Path, syntax.ErrInternal.Error()+" in "+check.Name)
		p.report.Findings, p.report.Spared = p.report.Findings[:found], p.report.Spared[:spared]
	}
}

// panics does some work, and reports whether a panic ended it. The panic's value is dropped, since it may quote the repository.
func panics(work func()) (did bool) {
	defer func() { did = recover() != nil }()
	work()
	return false
}
