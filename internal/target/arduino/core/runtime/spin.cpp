// Lets time pass in loops that never call the core, and reports fatal signals.
//
// The project's code is compiled with a callback in each basic block. Libraries have none, and
// neither does an empty loop under g++, so a CPU timer also detects code that makes no progress.
#include <signal.h>
#include <string.h>
#include <sys/time.h>

#include "internal.h"

namespace oledsnake {

volatile unsigned progress_count;

namespace {

// Part of the timing model: after kFreeBlockCount basic blocks with no call of the core,
// every kBlocksPerStep blocks take kStepTime.
constexpr unsigned kFreeBlockCount = 200000;
constexpr unsigned kBlocksPerStep = 4000;
constexpr Time kStepTime = 100 * kMicrosecond;
// A block that repeats kSpinRepeatCount times in a row is a spin loop, which waits up to kSpinWaitTime.
constexpr unsigned kSpinRepeatCount = 1000;
constexpr Time kSpinWaitTime = kMillisecond;

unsigned block_count;
unsigned repeat_count;
const void *previous_block;
const Task *looping_task;  // the task whose loop is the reported location, or null

void report_loop() {
  if (looping_task && !looping_task->is_deleted) return;
  looping_task = get_current_task();
  send_location(true);
}

// The state of interrupted code. If it recurs with no progress between, the code is in an endless loop.
struct CpuSample {
  unsigned progress;
  uintptr_t registers[32];
  char stack[256];
};

// Copies the general registers and the top of the stack, but not the program counter or the flags.
bool capture_sample(const ucontext_t &context, CpuSample *sample) {
  memset(sample, 0, sizeof *sample);
  sample->progress = progress_count;
  uintptr_t stack_pointer = 0;
#if defined(__linux__) && defined(__x86_64__)
  memcpy(sample->registers, context.uc_mcontext.gregs, REG_RIP * sizeof(greg_t));
  stack_pointer = context.uc_mcontext.gregs[REG_RSP] - 128;  // including the red zone
#elif defined(__linux__) && defined(__aarch64__)
  memcpy(sample->registers, context.uc_mcontext.regs, sizeof context.uc_mcontext.regs);
  stack_pointer = context.uc_mcontext.sp;
#elif defined(__APPLE__) && defined(__x86_64__)
  memcpy(sample->registers, &context.uc_mcontext->__ss, 16 * sizeof(uint64_t));
  stack_pointer = context.uc_mcontext->__ss.__rsp - 128;
#elif defined(__APPLE__) && defined(__aarch64__)
  memcpy(sample->registers, context.uc_mcontext->__ss.__x, sizeof context.uc_mcontext->__ss.__x);
  stack_pointer = context.uc_mcontext->__ss.__sp;
#endif
  if (stack_pointer == 0) return false;
  // The copy stays within the page, since the next one may be unmapped.
  const size_t page_remainder = 4096 - stack_pointer % 4096;
  memcpy(sample->stack, reinterpret_cast<const void *>(stack_pointer),
         page_remainder < sizeof sample->stack ? page_remainder : sizeof sample->stack);
  return true;
}

// The interrupted code is a pure loop whenever this handler calls the scheduler, so the call is safe.
void handle_cpu_timer(int, siginfo_t *, void *context) {
  constexpr Time kMaxWaitTime = 3600 * kSecond;
  constexpr Time kMaxInterruptibleWaitTime = 64 * kMillisecond;
  static CpuSample previous;
  CpuSample sample;
  if (!capture_sample(*static_cast<ucontext_t *>(context), &sample)) return;
  const bool is_stalled = memcmp(&sample, &previous, sizeof sample) == 0;
  memcpy(&previous, &sample, sizeof sample);
  if (!is_stalled) return;

  // Each detection takes milliseconds of real time, so the wait grows until the task calls the core.
  Time &wait_time = get_current_task()->spin_wait_time;
  wait_time = wait_time == 0 ? kSpinWaitTime : wait_time < kMaxWaitTime ? wait_time * 4 : wait_time;
  const bool ends_at_activity = wait_time <= kMaxInterruptibleWaitTime;
  const Time end = board.now + wait_time;
  report_loop();
  do {
    wait_for_activity(end - board.now);
  } while (!ends_at_activity && board.now < end);
}

void handle_fatal_signal(int number, siginfo_t *info, void *) {
  const auto address = reinterpret_cast<uintptr_t>(info->si_addr);
  switch (number) {
    case SIGFPE:
      report_crash("the sketch divides an integer by zero");
    case SIGABRT:
      report_crash("the sketch aborts, because of abort(), an uncaught exception or a corrupt heap");
    case SIGILL:
    case SIGTRAP:
      report_crash("the sketch executes a trap instruction, as after a missing return statement");
    default:
      report_crash(address < 4096 ? "the sketch dereferences a null pointer"
                                  : "the sketch accesses an invalid address or overflows its stack");
  }
}

}  // namespace

void reset_block_count() {
  block_count = 0;
  repeat_count = 0;
  get_current_task()->spin_wait_time = 0;
  if (looping_task && (looping_task == get_current_task() || looping_task->is_deleted)) {
    looping_task = nullptr;
    send_request({Opcode::kSetLocation});
  }
}

void install_signal_handlers() {
  static char signal_stack[128 << 10];
  stack_t stack{};
  stack.ss_sp = signal_stack;
  stack.ss_size = sizeof signal_stack;
  sigaltstack(&stack, nullptr);

  struct sigaction action {};
  action.sa_sigaction = handle_fatal_signal;
  action.sa_flags = SA_SIGINFO | SA_ONSTACK;
  const int fatal_signals[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGTRAP, SIGABRT};
  for (const int number : fatal_signals) sigaction(number, &action, nullptr);

  action.sa_sigaction = handle_cpu_timer;
  action.sa_flags = SA_SIGINFO | SA_RESTART | SA_NODEFER;  // the handler switches to other tasks
  sigaction(SIGVTALRM, &action, nullptr);
  const itimerval interval{{0, 4000}, {0, 4000}};
  setitimer(ITIMER_VIRTUAL, &interval, nullptr);
}

// The compiler calls this function in each basic block of code built with -fsanitize-coverage=trace-pc.
extern "C" void __sanitizer_cov_trace_pc() {
  progress_count++;
  if (are_ports_in_use) synchronize_ports();
  const void *block = __builtin_return_address(0);
  repeat_count = block == previous_block ? repeat_count + 1 : 0;
  previous_block = block;
  if (repeat_count >= kSpinRepeatCount) {
    repeat_count = 0;
    report_loop();
    wait_for_activity(kSpinWaitTime);
  } else if (++block_count >= kFreeBlockCount + kBlocksPerStep) {
    block_count = kFreeBlockCount;
    report_loop();
    wait_for_activity(kStepTime);
  }
}

}  // namespace oledsnake
