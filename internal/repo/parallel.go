package repo

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// parallel works on 0 to n-1, until time is up, on a few goroutines. Each calls start once
// for a function of its own. A panic comes out on the caller's goroutine.
func (r *Repo) parallel(n int, start func() (work func(i int))) {
	const maxWorkers = 4 // each may hold a whole syntax tree
	var next atomic.Int64
	var wg sync.WaitGroup
	panics := make(chan any, maxWorkers)
	for range min(n, maxWorkers, runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			defer func() {
				if value := recover(); value != nil {
					panics <- value
				}
			}()
			work := start()
			for i := int(next.Add(1)) - 1; i < n && r.ctx.Err() == nil; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	wg.Wait()
	if len(panics) > 0 {
		panic(<-panics)
	}
}

// Panics does some work, and reports whether a panic ended it. The panic's value is dropped, since it may quote the repository.
func Panics(work func()) (did bool) {
	defer func() { did = recover() != nil }()
	work()
	return false
}
