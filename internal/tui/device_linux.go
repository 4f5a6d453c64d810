package tui

import (
	"errors"
	"io"
	"os"
	"unsafe"

	"github.com/gdamore/tcell/v3"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// linuxDevice replaces the I/O of tcell's device, whose wake-ups use more CPU time than drawing a frame does:
//
//   - The runtime's poller also waits for a descriptor to become writable, so it wakes each time that the terminal
//     reads a frame. It therefore gets an epoll descriptor that reports only input.
//   - An ordinary system call wakes the runtime's monitor thread, which then polls every 20 µs. Reads and writes are
//     therefore raw system calls, which cannot block.
type linuxDevice struct {
	tcell.Tty // never started; it provides the window size and resize notifications

	descriptor int
	inputPoll  *os.File // readable while descriptor has input
	savedState *term.State
}

func openDevice() (tcell.Tty, error) {
	device, err := tcell.NewDevTty()
	return &linuxDevice{Tty: device}, err
}

// Start opens the terminal in raw mode.
func (d *linuxDevice) Start() (err error) {
	d.descriptor, err = unix.Open("/dev/tty", unix.O_RDWR|unix.O_NONBLOCK|unix.O_CLOEXEC, 0)
	if err != nil {
		return err
	}
	d.inputPoll, err = openInputPoll(d.descriptor)
	if err == nil {
		d.savedState, err = term.MakeRaw(d.descriptor)
	}
	if err != nil {
		_ = d.inputPoll.Close()
		_ = unix.Close(d.descriptor)
	}
	return err
}

func openInputPoll(descriptor int) (*os.File, error) {
	poll, err := unix.EpollCreate1(unix.EPOLL_CLOEXEC)
	if err != nil {
		return nil, err
	}
	err = errors.Join(
		unix.EpollCtl(poll, unix.EPOLL_CTL_ADD, descriptor, &unix.EpollEvent{Events: unix.EPOLLIN}),
		unix.SetNonblock(poll, true), // makes NewFile use the runtime's poller
	)
	return os.NewFile(uintptr(poll), "epoll"), err
}

// Read waits for input. It returns io.EOF once the terminal is closed or Drain is called.
func (d *linuxDevice) Read(buffer []byte) (byteCount int, err error) {
	connection, _ := d.inputPoll.SyscallConn() // fails only for a nil file
	_ = connection.Read(func(uintptr) (isDone bool) {
		byteCount, err = d.transferRaw(unix.SYS_READ, buffer)
		return !errors.Is(err, unix.EAGAIN)
	})
	if byteCount == 0 {
		return 0, io.EOF
	}
	return byteCount, nil
}

// Write blocks until the terminal has accepted all of data.
func (d *linuxDevice) Write(data []byte) (writtenCount int, err error) {
	for writtenCount < len(data) {
		byteCount, err := d.transferRaw(unix.SYS_WRITE, data[writtenCount:])
		writtenCount += byteCount
		if errors.Is(err, unix.EAGAIN) {
			_, _ = unix.Poll([]unix.PollFd{{Fd: int32(d.descriptor), Events: unix.POLLOUT}}, -1)
		} else if err != nil {
			return writtenCount, err
		}
	}
	return writtenCount, nil
}

// transferRaw executes SYS_READ or SYS_WRITE with a non-empty buffer.
func (d *linuxDevice) transferRaw(callNumber uintptr, buffer []byte) (int, error) {
	for {
		byteCount, _, errno := unix.RawSyscall(callNumber, uintptr(d.descriptor), uintptr(unsafe.Pointer(&buffer[0])), uintptr(len(buffer)))
		if errno == 0 {
			return int(byteCount), nil
		}
		if errno != unix.EINTR {
			return 0, errno
		}
	}
}

// Drain interrupts Read.
func (d *linuxDevice) Drain() error { return d.inputPoll.Close() }

// Stop restores the terminal's mode and closes it.
func (d *linuxDevice) Stop() error {
	d.NotifyResize(nil)
	err := errors.Join(term.Restore(d.descriptor, d.savedState), unix.Close(d.descriptor))
	d.descriptor = -1
	return err
}

// Close does nothing, because it follows Stop.
func (d *linuxDevice) Close() error { return nil }
