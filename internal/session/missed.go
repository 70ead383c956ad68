package session

import (
	"os"
	"path/filepath"
)

// A tool call that could not be saved leaves an empty file, which takes neither the lock nor room on the disk.
func (s *Session) missedFile() string { return filepath.Join(s.dir, "missed") }

// Miss notes that a tool call could not be saved. Where even that fails, so will saving the exit, which says so.
func (s *Session) Miss() { _ = os.WriteFile(s.missedFile(), nil, 0o600) }

// Missed reports whether one has been, since the last CatchUp.
func (s *Session) Missed() bool {
	_, err := os.Lstat(s.missedFile())
	return err == nil
}

// CatchUp is for when the saved state knows of it.
func (s *Session) CatchUp() { _ = os.Remove(s.missedFile()) }

// While the chief's work is reviewed there is an empty file, which stays if the process dies of it.
func (s *Session) reviewFile() string { return filepath.Join(s.dir, "reviewing") }

// BeginReview notes that a review is under way. Where that fails, so will saving its verdict, which says so.
func (s *Session) BeginReview() { _ = os.WriteFile(s.reviewFile(), nil, 0o600) }

// EndReview notes that it is over.
func (s *Session) EndReview() { _ = os.Remove(s.reviewFile()) }

// InReview reports whether one has begun and not ended.
func (s *Session) InReview() bool {
	_, err := os.Lstat(s.reviewFile())
	return err == nil
}
