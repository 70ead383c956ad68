package bench

import (
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"
)

// interleaved warms each job, runs all in turn for as long as the benchmark loops, and returns their medians in microseconds.
func interleaved(b *testing.B, jobs ...func(i int)) (medians []float64) {
	times := make([][]float64, len(jobs))
	for _, job := range jobs {
		job(0)
	}
	for i := 1; b.Loop(); i++ {
		for j, job := range jobs {
			start := time.Now()
			job(i)
			times[j] = append(times[j], float64(time.Since(start))/1e3)
		}
	}
	for _, t := range times {
		slices.Sort(t)
		medians = append(medians, t[len(t)/2])
	}
	b.ReportMetric(0, "ns/op")
	return medians
}

// peakMB runs a command under GNU time, because a child of this process would inherit this process's own peak.
func peakMB(b *testing.B, run func(args ...string) string, args ...string) float64 {
	out := strings.Fields(run(append([]string{"time", "-f", "%M"}, args...)...))
	kb, err := strconv.ParseFloat(out[len(out)-1], 64)
	if err != nil {
		b.Fatal("memory is measured with GNU time: ", err)
	}
	return kb / 1000
}
