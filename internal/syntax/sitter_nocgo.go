//go:build !cgo

package syntax

import "context"

func parse(context.Context, grammar, *File) (*node, error) { return nil, ErrNoCgo }
