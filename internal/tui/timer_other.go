//go:build !linux

package tui

func openTimer() timer { return runtimeTimer{} }
