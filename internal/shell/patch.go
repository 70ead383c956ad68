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
