package review

import (
	"runtime"
	"sync"
	"sync/atomic"
)

// parallel works on 0 to n-1 on a few goroutines, each of which calls start once for its own
// function. A panic comes out on the caller's goroutine, where the engine catches it.
func parallel(n int, start func() (work func(i int))) {
	const maxWorkers = 4 // each may hold a whole syntax tree
	var next atomic.Int64
	var wg sync.WaitGroup
	panics := make(chan any, maxWorkers)
	for range min(n, maxWorkers, runtime.GOMAXPROCS(0)) {
		wg.Go(func() {
			defer func() {
				if r := recover(); r != nil {
					panics <- r
				}
			}()
			work := start()
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				work(i)
			}
		})
	}
	wg.Wait()
	if len(panics) > 0 {
		panic(<-panics)
	}
}
