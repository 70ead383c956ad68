package cli

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/stile/stile/internal/config"
	"github.com/stile/stile/internal/prose"
)

func initCommand() *cobra.Command {
	return &cobra.Command{
		Use:     "init",
		Short:   "Write a commented " + config.FileName + " at the root of this repository",
		Example: "  stile init",
		Args:    cobra.NoArgs,
		RunE: func(*cobra.Command, []string) error {
			file := filepath.Join(config.Repo("."), config.FileName)
			f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
			if errors.Is(err, fs.ErrExist) {
				return fmt.Errorf("%s exists already, and is left as it is", file)
			} else if err != nil {
				return err
			}
			_, err = f.WriteString(config.Template)
			if err := errors.Join(err, f.Close()); err != nil {
				return errors.Join(err, os.Remove(file))
			}
			fmt.Println("Wrote", prose.Printable(file))
			return nil
		},
	}
}
