package cortexm

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// exceptionCases has the cases of exceptions.c in order. In a log, numbers are hexadecimal,
// parentheses enclose a handler, and @ precedes a cycle count in thousands. A fault's handler logs
// CFSR, HFSR and BFAR.
var exceptionCases = []struct {
	name, log string
	fault     Fault
}{
	{name: "a higher priority nests and a lower one is tail-chained", log: "4080c0 (11 (12 ))(10 )"},
	{name: "a subpriority orders but does not preempt", log: "4080c0 (11 )(12 )(10 )"},
	{name: "PRIMASK, BASEPRI and FAULTMASK", log: "a(11 )1 (10 )(2 )b(e )"},
	{name: "a line that stays high pends again", log: "(10 )(10 )(10 )"},
	{
		name: "an unprivileged thread on the process stack", fault: WriteError,
		log: "(b fffffffd 20000fd8 1 )20000ffc (3 8200 40000000 e000ed04 ",
	},
	{name: "floating-point registers are stacked", log: "(b ffffffed 20000f98 0 )3f800000 6 "},
	{name: "an IT block resumes after an exception", log: "(b )2 "},
	{name: "SysTick interrupts a polling loop", log: "(f @10 )(f @20 )(f @30 )@30 "},
	{name: "COUNTFLAG on the reference clock", log: "@80 @160 @240 "},
	{name: "SLEEPONEXIT", log: "(f @10 )(f @20 )(f @30 )@30 "},
	{name: "WFI ends while PRIMASK is set", log: "1 "},
	{name: "the cycle counter", log: "0 6 "},
	{name: "bit-banding", log: "80000210 1 0 "},
	{name: "an exception clears the exclusive monitor", log: "0 (b )1 5 "},
	{name: "code and vectors in RAM", log: "1 2 r"},
	{name: "an unmapped write", fault: WriteError, log: "(3 8200 40000000 60000004 "},
	{name: "an enabled BusFault does not escalate", fault: ReadError, log: "(5 8200 0 30000000 "},
	{name: "a call through a null pointer", fault: InvalidState, log: "(3 20000 40000000 0 "},
	{name: "UDF", fault: UndefinedInstruction, log: "(3 10000 40000000 0 "},
	{name: "the FPU is disabled at reset", fault: NoCoprocessor, log: "(3 80000 40000000 0 "},
	{name: "an unaligned LDRD", fault: UnalignedAccess, log: "(3 1000000 40000000 0 "},
	{name: "UNALIGN_TRP", fault: UnalignedAccess, log: "(3 1000000 40000000 0 "},
	{name: "DIV_0_TRP", fault: DivisionByZero, log: "0 (3 2000000 40000000 0 "},
	{name: "a masked SVC", fault: MaskedSupervisorCall, log: "(3 0 40000000 0 "},
	{name: "a return to handler mode with no active handler", fault: InvalidReturn, log: "(b (3 40000 40000000 0 "},
	{name: "a fault in the HardFault handler locks up", fault: WriteError, log: "(3 "},
	{name: "stacking below the RAM locks up", fault: StackingError},
}

const caseDuration = 300_000 // cycles

// runExceptionCase runs a case in slices of the lengths that nextSlice returns.
// It returns the log, the first fault and the final cycle count.
func runExceptionCase(config Config, index int, nextSlice func() int64) (log string, fault Fault, cycles int64) {
	core, bus := newTestCore(config)
	bus.selected = uint32(index)
	for core.Cycles() < caseDuration {
		stop := core.Run(min(core.Cycles()+nextSlice(), caseDuration))
		if fault == noFault {
			fault = stop.Fault
		}
	}
	return bus.log.String(), fault, core.Cycles()
}

func getWholeDuration() int64 { return caseDuration }

func TestExceptions(t *testing.T) {
	cycleCount := regexp.MustCompile(`@\d+`)
	config := loadFirmware(t, M4F, "exceptions")
	for index, expected := range exceptionCases {
		t.Run(expected.name, func(t *testing.T) {
			log, fault, _ := runExceptionCase(config, index, getWholeDuration)
			log = cycleCount.ReplaceAllStringFunc(log, func(text string) string {
				cycles, _ := strconv.Atoi(strings.TrimPrefix(text, "@"))
				return fmt.Sprint("@", cycles/1000)
			})
			assert.Equal(t, expected.log, log)
			assert.Equal(t, expected.fault, fault)
		})
	}
}

func TestIdleSkippingAndSlicingDoNotChangeResults(t *testing.T) {
	config := loadFirmware(t, M4F, "exceptions")
	reference := config
	reference.DisableSkipping = true
	random := rand.New(rand.NewPCG(1, 2))
	for index, c := range exceptionCases {
		expectedLog, _, expectedCycles := runExceptionCase(reference, index, getWholeDuration)
		for _, maxSlice := range []int64{20, 3000, 10 * caseDuration} {
			log, _, cycles := runExceptionCase(config, index, func() int64 { return 1 + random.Int64N(maxSlice) })
			require.Equal(t, expectedLog, log, c.name)
			require.Equal(t, expectedCycles, cycles, c.name)
		}
	}
}
