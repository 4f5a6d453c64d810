package process

import (
	"errors"
	"fmt"
)

const (
	// maxLogSize is the maximum number of log bytes that a program on virtual time may print between two syncs.
	maxLogSize = 64 << 20
	// floodHintSize is the output size, in bytes, above which a timeout message names the output as the cause.
	floodHintSize = 1 << 20
	// maxZeroSyncs is the maximum number of consecutive syncs of 0 ms.
	maxZeroSyncs = 10_000
)

var (
	// ErrTimedOut is wrapped by the failure of a program that exceeds Options.Timeout.
	ErrTimedOut = errors.New("timed out")

	errLogFlood  = errors.New("the program printed more than the limit of 64 MiB of log with no sync")
	errLongLine  = errors.New("the program printed a line longer than the limit of 1 MiB")
	errZeroSyncs = fmt.Errorf("the program printed sync 0 more than %d times in a row, so no time passes; "+
		"pass sync the duration of the firmware's sleep", maxZeroSyncs)
	errRepliesUnread = errors.New("the program prints sync but does not read the replies; " +
		"after each sync, read lines up to one that starts with time")
)

// resetLimits restarts the timeout and the output counts. A program on wall time has no limits.
func (p *Program) resetLimits() {
	p.logSize = 0
	p.child.outputSize.Store(0)
	if p.options.ClockMode == VirtualTime {
		p.timer.Reset(p.options.Timeout)
	}
}

// newTimeoutError returns the cause of a timeout and its fix.
func (p *Program) newTimeoutError() error {
	const (
		syncHint    = "print sync MS and flush where firmware would sleep"
		timeoutHint = ", or increase the scenario's timeout"
	)
	var cause string
	switch {
	case p.isInputClosed && p.hasSynced:
		cause = "did not exit; it prints sync, which gets a reply only in a scenario with a wait, " +
			"so add a line such as: wait 100"
	case p.child.outputSize.Load() > floodHintSize:
		cause = "flooded its output, and did not sync or exit; " + syncHint
	case p.isInputClosed:
		cause = "did not exit after its standard input was closed; exit at end of file" + timeoutHint
	case p.hasSynced:
		cause = "did not complete a sync or exit; flush after each sync" + timeoutHint
	default:
		cause = "did not sync or exit; " + syncHint + timeoutHint
	}
	return fmt.Errorf("%w after %g s: the program %s", ErrTimedOut, p.options.Timeout.Seconds(), cause)
}
