package cli

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"
)

// sinceFlag adds --since to a command. Its time is zero unless it is given.
func sinceFlag(cmd *cobra.Command) *time.Time {
	since := new(time.Time)
	cmd.Flags().Func("since", "leave out what is older than `AGE`: 90m, 12h, 7d, 2w, or a date such as 2026-01-31", func(text string) (err error) {
		*since, err = parseSince(strings.ToLower(text), time.Now())
		return err
	})
	return since
}

func parseSince(text string, now time.Time) (time.Time, error) {
	for unit, days := range map[string]int{"d": 1, "w": 7} {
		if number, ok := strings.CutSuffix(text, unit); ok {
			if n, err := strconv.ParseUint(number, 10, 16); err == nil {
				return now.AddDate(0, 0, -int(n)*days), nil
			}
		}
	}
	if age, err := time.ParseDuration(text); err == nil && age >= 0 {
		return now.Add(-age), nil
	}
	if day, err := time.ParseInLocation(time.DateOnly, text, time.Local); err == nil {
		return day, nil
	}
	return now, errors.New("give an age such as 90m, 12h, 7d or 2w, or a date such as 2026-01-31")
}
