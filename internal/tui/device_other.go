//go:build !linux

package tui

import "github.com/gdamore/tcell/v3"

func openDevice() (tcell.Tty, error) { return tcell.NewDevTty() }
