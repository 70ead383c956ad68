package cli

import (
	"context"
	"errors"
	"testing"
)

func TestInterruptLeavesStuckWorkBehind(t *testing.T) {
	interrupted := errors.New("interrupted")
	ctx, interrupt := context.WithCancelCause(t.Context())
	_, err := promptly(ctx, func() (reviewResult, error) {
		interrupt(interrupted)
		<-t.Context().Done()
		return reviewResult{}, nil
	})
	if !errors.Is(err, interrupted) {
		t.Errorf("got %v", err)
	}
}
