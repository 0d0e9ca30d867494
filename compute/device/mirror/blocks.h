// The block size that HostMirror and its kernel share.
#ifndef TRIPTYCH_MIRROR_BLOCKS_H
#define TRIPTYCH_MIRROR_BLOCKS_H

/// Changes are tracked in blocks of this many 32-bit words.
#define MIRROR_BLOCK_WORDS 1024U

#endif
