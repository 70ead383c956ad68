package change

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
)

// RootOf returns the nearest directory at or above dir that holds .git, or "". Like all in this file, it starts no git.
func RootOf(dir string) string {
	for {
		if _, err := os.Lstat(filepath.Join(dir, ".git")); err == nil {
			return dir
		}
		parent := filepath.Dir(dir)
		if parent == dir {
			return ""
		}
		dir = parent
	}
}

// Resolve sees through the symbolic links in an absolute path, whose end need not exist.
func Resolve(path string) string {
	resolved, err := filepath.EvalSymlinks(path)
	if dir := filepath.Dir(path); err != nil && dir != path {
		return filepath.Join(Resolve(dir), filepath.Base(path))
	} else if err != nil {
		return path
	}
	return resolved
}

// Fold is the same for all spellings of a path that has been resolved. On Windows they differ in letter case, which Resolve
// can set right only in the part that exists.
func Fold(path string) string {
	if runtime.GOOS == "windows" {
		return strings.ToLower(path)
	}
	return path
}

// GitDirs returns the directory where git keeps a work tree's own state, and the one that all its worktrees share.
func GitDirs(root string) (own, common string) {
	own = pointer(root, ".git", filepath.Join(root, ".git"))
	return own, pointer(own, "commondir", own)
}

// pointer follows one of git's files that hold a path.
func pointer(dir, name, otherwise string) string {
	target := strings.TrimSpace(strings.TrimPrefix(string(OnDisk(filepath.Join(dir, name), 4096).Data), "gitdir:"))
	if target == "" {
		return otherwise
	} else if !filepath.IsAbs(target) {
		target = filepath.Join(dir, target)
	}
	return Resolve(target)
}

// Main names the repository of a work tree, the same from each of its worktrees: by its main one, unless it is bare.
func Main(root string) string {
	_, common := GitDirs(root)
	return strings.TrimSuffix(common, string(filepath.Separator)+".git")
}

// Kin lists the other worktrees of a work tree's repository, and its submodules.
func Kin(root string) (trees []string) {
	_, common := GitDirs(root)
	linked, _ := os.ReadDir(filepath.Join(common, "worktrees"))
	for _, entry := range linked {
		trees = append(trees, filepath.Dir(pointer(filepath.Join(common, "worktrees", entry.Name()), "gitdir", filepath.Join(root, ".git"))))
	}
	for line := range strings.Lines(string(OnDisk(filepath.Join(root, ".gitmodules"), MaxFile).Data)) {
		if key, path, _ := strings.Cut(line, "="); strings.TrimSpace(key) == "path" && filepath.IsLocal(strings.TrimSpace(path)) {
			trees = append(trees, filepath.Join(root, strings.TrimSpace(path)))
		}
	}
	return append(trees, Main(root))
}

// Within reports whether path is dir or lies under it.
func Within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && filepath.IsLocal(rel)
}
