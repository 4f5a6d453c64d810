package target_test

import (
	"os/exec"
	"testing"

	"github.com/stretchr/testify/require"

	"oledsnake/internal/testkit"
)

// BenchmarkSTM32 runs each workload of testdata/firmware/stm32/work.c to its end, including the display,
// and then on QEMU, whose GPIO is a stub. Both are timed in seconds of CPU, without QEMU's start-up.
func BenchmarkSTM32(b *testing.B) {
	testkit.RequireTool(b, "qemu-system-arm", "--version")
	// 128 ns for each instruction gives QEMU fewer instructions for each SysTick than the real chip has.
	icount := []string{"-icount", "shift=7,sleep=off"}
	for _, workload := range []string{"compute", "bitbang", "wait"} {
		b.Run(workload, func(b *testing.B) {
			var emulatorSeconds, plainSeconds, icountSeconds float64
			for b.Loop() {
				startSeconds := readCPUSeconds(b)
				f := startFirmware(b, "stm32/work-"+workload+".bin", "allow reset")
				for f.Metrics().ResetCount == 0 {
					f.advanceBy(50)
				}
				emulatorSeconds += readCPUSeconds(b) - startSeconds
				require.Equal(b, workload == "bitbang", f.Metrics().BusTime > 0)

				icountSeconds += measureQEMU(b, workload, icount...) - measureQEMU(b, "empty", icount...)
				if workload != "wait" { // without -icount, QEMU waits in real time
					plainSeconds += measureQEMU(b, workload) - measureQEMU(b, "empty")
				}
			}
			b.ReportMetric(icountSeconds/emulatorSeconds, "x-qemu-icount")
			if plainSeconds != 0 {
				b.ReportMetric(plainSeconds/emulatorSeconds, "x-qemu")
			}
		})
	}
}

// measureQEMU returns the CPU time, in seconds, until workload resets the chip.
func measureQEMU(b *testing.B, workload string, options ...string) float64 {
	b.Helper()
	peer := exec.CommandContext(b.Context(), "qemu-system-arm", append(options, "-M", "stm32vldiscovery", "-nodefaults",
		"-display", "none", "-no-reboot", "-kernel", firmwareDirectory+"stm32/work-"+workload+".bin")...)
	output, err := peer.CombinedOutput()
	require.NoError(b, err, "%s", output)
	return (peer.ProcessState.UserTime() + peer.ProcessState.SystemTime()).Seconds()
}
