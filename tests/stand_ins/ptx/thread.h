// What a translated kernel, which is C, shares with the C++ that schedules its threads.
#ifndef TRIPTYCH_PTX_THREAD_H
#define TRIPTYCH_PTX_THREAD_H

#define PTX_WARP_SIZE 32U

/// An address has the number of a region above this many bits of offset.
#define PTX_OFFSET_BITS 40
#define PTX_SHARED 1U
#define PTX_LOCAL 2U
#define PTX_PARAMETERS 3U
#define PTX_MODULE 4U  ///< the module's global and constant variables

/// Why a thread has returned to the scheduler.
#define PTX_READY 0
#define PTX_EXITED 1
#define PTX_AT_BARRIER 2
#define PTX_AT_WARP_OPERATION 3

typedef struct {
    void* start;
    unsigned long long bytes;
} PtxRegion;

typedef struct PtxThread {
    const PtxRegion* regions;
    unsigned long long region_count;
    unsigned index, block_size, block, blocks;
    int state;
    unsigned resume;  ///< 0 at the start, and then which instruction it waits at
    unsigned carry;
    void* kept;  ///< the registers that outlive a wait

    unsigned long long offered;  ///< to those that wait with it
    unsigned lanes;              ///< that it waits for; 0 for all that reach the same instruction
    unsigned votes;              ///< after a barrier, the sum of what was offered
    unsigned long long received[PTX_WARP_SIZE];

    void* trace;
    void (*visit)(void* trace, unsigned basic_block);
    const char* kernel;
    void (*fail)(const struct PtxThread* thread, int line, const char* cause);
} PtxThread;

#endif
