//go:build unix

package tui

import (
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// readTypeAhead returns the input queued before startup, which tcell would flush.
func readTypeAhead() []byte {
	device, err := unix.Open("/dev/tty", unix.O_RDONLY|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return nil // Tty.Start will report the error
	}
	defer unix.Close(device)

	// An unterminated line is readable only in raw mode.
	savedState, err := term.MakeRaw(device)
	if err != nil {
		return nil
	}
	defer func() { _ = term.Restore(device, savedState) }()

	var keys [4096]byte // the size of the tty driver's input queue
	n, _ := unix.Read(device, keys[:])
	return keys[:max(n, 0)]
}
