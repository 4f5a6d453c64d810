package golden

import (
	"context"
	"runtime"
	"sync"
	"sync/atomic"
	"time"

	"oledsnake/internal/diag"
	"oledsnake/internal/safefile"
)

// Options configures Check.
type Options struct {
	// Update rewrites the goldens that differ.
	Update bool
	// Strict makes a warning fail.
	Strict bool
	// KeepFrames retains every frame, which WriteHTML, WriteDifferences and ListProposals require. Otherwise a report
	// retains only the frames that WriteText draws.
	KeepFrames bool
}

// Report holds the result of each case, in suite order.
type Report struct {
	suite   Suite
	results []*result
}

// Check compares the cases in parallel, and registers each input file with guard. If ctx is cancelled, Check returns
// an error after its child processes have exited.
//
// Goldens are written only after all sources are read, because a golden path may be an input of another source.
func Check(ctx context.Context, suite Suite, guard *safefile.Guard, o Options) (*Report, error) {
	report := &Report{suite: suite}
	for i := range suite.cases {
		c := &suite.cases[i]
		c.source.OnInputFile = guard.AddInput
		guard.AddInput(c.source.Path)
		report.results = append(report.results, &result{testCase: c, status: statusUnchanged})
	}
	runInParallel(ctx, report.results, func(r *result) {
		start := time.Now()
		r.compare(ctx, o)
		r.duration = time.Since(start)
	})
	resolveGoldens(ctx, report.results, guard, o)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, r := range report.results {
		r.setSeverity(o)
	}
	return report, nil
}

// runInParallel calls work for each result on up to GOMAXPROCS goroutines, until ctx is cancelled.
func runInParallel(ctx context.Context, results []*result, work func(*result)) {
	var nextIndex atomic.Int64
	runWorker := func() {
		for ctx.Err() == nil {
			i := int(nextIndex.Add(1)) - 1
			if i >= len(results) {
				return
			}
			work(results[i])
		}
	}
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(results)) - 1 {
		workers.Go(runWorker)
	}
	runWorker() // a single case starts no goroutine
	workers.Wait()
}

// Severity returns SeverityError for an I/O or syntax error, SeverityFailure if a case failed, or SeverityNone.
func (rep *Report) Severity() diag.Severity {
	maxSeverity := diag.SeverityNone
	for _, r := range rep.results {
		maxSeverity = max(maxSeverity, r.severity)
	}
	return maxSeverity
}
