package change

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"os"
	"os/exec"
	"testing"
)

// This test's binary plays a launcher and the program that it starts, which hangs with their output open.
func TestRunEndsChildren(t *testing.T) {
	const role = "STILE_TEST_ROLE"
	again := func(ctx context.Context, as string, in, out *os.File) *exec.Cmd {
		cmd := exec.CommandContext(ctx, os.Args[0], "-test.run=^TestRunEndsChildren$")
		cmd.Env, cmd.Stdin, cmd.Stdout = append(os.Environ(), role+"="+as), in, out
		return cmd
	}
	switch os.Getenv(role) {
	case "launcher":
		t.Fatal(again(t.Context(), "child", os.Stdin, os.Stdout).Run())
	case "child":
		fmt.Println("hanging")
		_, _ = os.Stdin.Read(make([]byte, 1))
		t.Fatal("survived")
	}
	in, release, _ := os.Pipe()
	output, out, _ := os.Pipe()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	ended := make(chan error)
	go func() { ended <- Run(again(ctx, "launcher", in, out)) }()
	lines := bufio.NewReader(output)
	if line, err := lines.ReadString('\n'); line != "hanging\n" {
		t.Fatalf("got %q, %v", line, err)
	}
	cancel()
	if err := <-ended; err == nil {
		t.Error("no error")
	}
	out.Close()
	release.Close()
	if rest, _ := io.ReadAll(lines); len(rest) > 0 {
		t.Errorf("the child went on: %s", rest)
	}
}
