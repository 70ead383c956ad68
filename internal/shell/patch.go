package shell

import "strings"

// Patch returns the files named in the headers of an apply_patch patch.
func Patch(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Move to: ", "*** Delete File: "} {
			if file, ok := strings.CutPrefix(strings.TrimSpace(line), header); ok {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}

func (r *reader) patch(patch string) {
	r.Writes, r.texts = true, append(r.texts, Patch(patch)...)
	r.add(&r.Patched, Patch(patch)...)
	for line := range strings.SplitSeq(patch, "\n") {
		if added, ok := strings.CutPrefix(line, "+"); ok {
			r.Added = append(r.Added, added)
		}
	}
}
