package tui

import (
	"os"
	"time"
	"unsafe"

	"golang.org/x/sys/unix"
)

// kernelTimer is a timerfd. Unlike a runtime timer, it does not wake the runtime's monitor thread; see linuxDevice.
type kernelTimer struct {
	descriptor  uintptr
	file        *os.File
	expirations chan time.Time
}

func openTimer() timer {
	descriptor, err := unix.TimerfdCreate(unix.CLOCK_MONOTONIC, unix.TFD_NONBLOCK|unix.TFD_CLOEXEC)
	if err != nil {
		return runtimeTimer{}
	}
	t := &kernelTimer{uintptr(descriptor), os.NewFile(uintptr(descriptor), "timerfd"), make(chan time.Time, 1)}
	go t.forwardExpirations()
	return t
}

// forwardExpirations runs until close. The descriptor is never read, because setTimeout resets its readiness.
func (t *kernelTimer) forwardExpirations() {
	connection, _ := t.file.SyscallConn() // fails only for a nil file
	_ = connection.Read(func(uintptr) (isDone bool) {
		select {
		case t.expirations <- time.Time{}:
		default:
		}
		return false
	})
}

func (t *kernelTimer) setTimeout(timeout time.Duration) <-chan time.Time {
	setting := unix.ItimerSpec{Value: unix.NsecToTimespec(int64(timeout))}
	_, _, _ = unix.RawSyscall6(unix.SYS_TIMERFD_SETTIME, t.descriptor, 0, uintptr(unsafe.Pointer(&setting)), 0, 0, 0)
	return t.expirations
}

func (t *kernelTimer) close() { _ = t.file.Close() }
