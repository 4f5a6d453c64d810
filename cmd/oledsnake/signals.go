package main

import (
	"context"
	"os"
	"os/signal"
	"syscall"
	"time"

	"oledsnake/internal/safefile"
)

// withExitOnSignal calls work. On a signal it removes the temporary files and exits immediately.
func withExitOnSignal(work func() error) error {
	return withCancelOnSignal(0, func(context.Context) error { return work() })
}

// withCancelOnSignal is like withExitOnSignal, but a signal first cancels the context of work. The process exits when
// work returns, on a second signal, or after gracePeriod.
func withCancelOnSignal(gracePeriod time.Duration, work func(context.Context) error) error {
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	if !signal.Ignored(syscall.SIGHUP) { // as it is under nohup
		signal.Notify(signals, syscall.SIGHUP)
	}

	ctx, cancel := context.WithCancel(context.Background())
	defer cancel()
	done := make(chan error, 1)
	go func() { done <- work(ctx) }()

	select {
	case err := <-done:
		signal.Stop(signals)
		if len(signals) > 0 { // it arrived as work returned
			exitInterrupted(<-signals)
		}
		return err
	case received := <-signals:
		cancel()
		select {
		case <-done: //nolint:errcheck // the signal determines the exit code
		case <-signals:
		case <-time.After(gracePeriod):
		}
		exitInterrupted(received)
		return nil
	}
}

// exitInterrupted exits with 128 plus the signal number, following the shell convention.
func exitInterrupted(s os.Signal) {
	const signalBase = 128
	safefile.AbortAll()
	printMessage("interrupted; incomplete outputs were discarded")
	number, _ := s.(syscall.Signal)
	os.Exit(signalBase + int(number))
}
