package shell

import "strings"

// Patch returns the files named in the headers of an apply_patch patch.
func Patch(patch string) (files []string) {
	for line := range strings.Lines(patch) {
		for _, header := range []string{"*** Add File: ", "*** Update File: ", "*** Move to: ", "*** Delete File: "} {
			if file, ok := strings.CutPrefix(line, header); ok && strings.TrimSpace(file) != "" {
				files = append(files, strings.TrimSpace(file))
			}
		}
	}
	return files
}

// additions returns the runs of lines that a patch adds.
func additions(patch string) (runs [][]string) {
	var run []string
	for line := range strings.SplitSeq(patch+"\n", "\n") {
		if added, ok := strings.CutPrefix(line, "+"); ok {
			run = append(run, added)
		} else if run != nil {
			runs, run = append(runs, run), nil
		}
	}
	return runs
}
