//go:build !cgo

package syntax

import "context"

func parseTree(context.Context, string, *File, string) (*node, error) { return nil, ErrNoCgo }
