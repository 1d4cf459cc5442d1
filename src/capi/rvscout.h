/* The C interface of rvscout, for a testbench of your own: it hands out programs, checks what the
 * core does with them, and learns from their coverage. docs/dpi.md has the order of the calls.
 *
 * A call that is refused returns RVSCOUT_ERROR, or an empty text, and rvscout_error() says why.
 * A text lasts until the session's next call. Sessions share nothing, so each may have a thread. */
#ifndef RVSCOUT_H
#define RVSCOUT_H

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#pragma GCC visibility push(default)

typedef struct rvscout_session rvscout_session;

/* Verdicts on a program. */
enum { RVSCOUT_ERROR = -1, RVSCOUT_RUNNING = 0, RVSCOUT_PASSED = 1, RVSCOUT_FAILED = 2 };

/* Features of a testbench. Programs rely only on the parts of their schedule that it plays. */
enum {
  RVSCOUT_WAITS = 1,
  RVSCOUT_INTERRUPTS = 2, /* with halt requests, and waking from wfi */
  RVSCOUT_BUS_ERRORS = 4,
  RVSCOUT_RESETS = 8,        /* in mid-program */
  RVSCOUT_PLAYER = 16,       /* it uses the library's memory and schedule player */
  RVSCOUT_EVERYTHING = 31,   /* all of the above */
  RVSCOUT_NO_BUS_WRITES = 32 /* it does not watch the bus, so only RVFI shows the stores */
};

/* The signals of the RISC-V Formal Interface, as places in a retirement's arrays. */
enum {
  RVSCOUT_ORDER,
  RVSCOUT_INSN,
  RVSCOUT_TRAP,
  RVSCOUT_INTR,
  RVSCOUT_MODE,
  RVSCOUT_PC_RDATA,
  RVSCOUT_PC_WDATA,
  RVSCOUT_RS1_ADDR,
  RVSCOUT_RS1_RDATA,
  RVSCOUT_RS2_ADDR,
  RVSCOUT_RS2_RDATA,
  RVSCOUT_RD_ADDR,
  RVSCOUT_RD_WDATA,
  RVSCOUT_MEM_ADDR,
  RVSCOUT_MEM_RMASK,
  RVSCOUT_MEM_WMASK,
  RVSCOUT_MEM_RDATA,
  RVSCOUT_MEM_WDATA,
  RVSCOUT_FIELDS
};

/* What a bus transfer is for. The last is for a bus that does not tell fetches from loads. */
enum { RVSCOUT_DATA, RVSCOUT_FETCH, RVSCOUT_EITHER };

/* ---- Sessions ---- */

const char* rvscout_version(void);
/* `target` is a file or a built-in name, and `strategy` may be empty for the default. If they are
 * refused, the session holds only its error, and must still be closed. */
rvscout_session* rvscout_open(const char* target, const char* strategy, uint64_t seed, int features);
void rvscout_close(rvscout_session* session);
/* Why the last call was refused. Empty if it was not. */
const char* rvscout_error(const rvscout_session* session);

/* These two come before the first program. */
/* The core lacks this field. It must have pc_rdata, rd_addr and rd_wdata. */
int rvscout_omit_field(rvscout_session* session, int field);
/* Adds a coverage point of the testbench's own, and returns its number. */
int rvscout_add_point(rvscout_session* session, const char* name);

/* ---- Programs ---- */

/* Takes up the strategy's next program, or one from an ELF file. */
int rvscout_next(rvscout_session* session);
int rvscout_load(rvscout_session* session, const char* path);

/* The rest describe the last program that was taken up. Memory outside its segments reads as zero. */
int64_t rvscout_entry(rvscout_session* session); /* if not the reset address, that holds a jump here */
int rvscout_segment_count(rvscout_session* session);
int64_t rvscout_segment_address(rvscout_session* session, int segment);
int rvscout_segment_size(rvscout_session* session, int segment);
int rvscout_segment_byte(rvscout_session* session, int segment, int offset);
/* One record a line, as docs/programs.md describes. */
const char* rvscout_schedule(rvscout_session* session);
/* Writes `stem` with the extension of `format`, which is elf, asm, hex or bin. As fopen does, it
   replaces a file of that name. */
int rvscout_save(rvscout_session* session, const char* stem, const char* format);

/* ---- Checking. Each of these returns the verdict so far ---- */

/* The core is about to leave reset. Call it again after a reset in mid-program. */
int rvscout_start(rvscout_session* session);
/* `values` has RVSCOUT_FIELDS entries. So has `unknown`, whose ones mark X and Z, unless it is null. */
int rvscout_retire(rvscout_session* session, const uint64_t* values, const uint64_t* unknown);
/* Bit n is the level of interrupt line n, where 0 is a halt request and 1 the NMI. Not with RVSCOUT_PLAYER. */
int rvscout_set_lines(rvscout_session* session, uint32_t lines);
/* The testbench's own check has failed. */
int rvscout_fail(rvscout_session* session, const char* title);
/* Ends a clock cycle. */
int rvscout_tick(rvscout_session* session);
/* Counts the program's coverage, and learns from it. A program that is still running fails. */
int rvscout_finish(rvscout_session* session);

/* Why the last program failed. Empty if it has not. */
const char* rvscout_failure(rvscout_session* session);

/* ---- The bus. It is `bytes` wide, data lies in its lanes, and a transfer returns 1 for a bus error ---- */

/* With RVSCOUT_PLAYER this also makes the write. Otherwise, report only those that succeeded. */
int rvscout_write(rvscout_session* session, uint64_t address, int bytes, uint64_t data, int strobe);
/* Call it in each cycle that a transfer is kept waiting. */
int rvscout_waiting(rvscout_session* session, int purpose);

/* These four need RVSCOUT_PLAYER. */
int rvscout_read(rvscout_session* session, uint64_t address, int bytes, int purpose, uint64_t* data);
/* How many wait states to give a phase of a transfer. */
int rvscout_draw_waits(rvscout_session* session, int purpose);
/* The interrupt lines to drive in the cycle after a tick. */
int64_t rvscout_lines(rvscout_session* session);
/* 1 if the testbench should now reset the core, and call rvscout_start() again. */
int rvscout_reset_due(rvscout_session* session);

/* ---- Coverage, of the programs that have been finished ---- */

/* The running program has hit one of the testbench's points. */
int rvscout_hit(rvscout_session* session, int point);
/* These two leave out the points that the target excludes. */
int rvscout_covered(rvscout_session* session);
int rvscout_total(rvscout_session* session);
/* The testbench's points come first, and then the functional bins. */
int rvscout_point_count(rvscout_session* session);
const char* rvscout_point_name(rvscout_session* session, int point);
/* How many packets have hit it, up to 1,000. */
int rvscout_point_hits(rvscout_session* session, int point);
/* A few lines for a log: verdicts, coverage, and what was not stimulated or checked. */
const char* rvscout_summary(rvscout_session* session);

#pragma GCC visibility pop

#ifdef __cplusplus
}
#endif

#endif
