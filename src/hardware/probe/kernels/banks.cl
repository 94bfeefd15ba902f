// Every wave of one group repeats one access to local memory. `places` gives each lane's byte, and repeats after 64.
// `zero` hides that the address stays the same, so the compiler can neither drop an access nor join two.
#define BANKS(T, BYTES) \
  kernel void banks_read_##BYTES(global const uint* places, global T* out, uint accesses, uint zero) { \
    local T memory[16384 / BYTES]; \
    for (uint i = get_local_id(0); i < 16384 / BYTES; i += get_local_size(0)) memory[i] = (T)(i); \
    barrier(CLK_LOCAL_MEM_FENCE); \
    uint at = places[get_local_id(0) % 64] / BYTES; \
    T sum = (T)(0); \
    for (uint done = 0; done < accesses; done += 8) { \
      EIGHT_TIMES(sum ^= memory[at]; at += zero;) \
    } \
    out[get_local_id(0)] = sum; \
  } \
  kernel void banks_write_##BYTES(global const uint* places, global T* out, uint accesses, uint zero) { \
    local T memory[16384 / BYTES]; \
    const uint first = places[get_local_id(0) % 64] / BYTES; \
    uint at = first; \
    for (uint done = 0; done < accesses; done += 8) { \
      EIGHT_TIMES(memory[at] = (T)(first); at += zero;) \
    } \
    barrier(CLK_LOCAL_MEM_FENCE); \
    out[get_local_id(0)] = memory[first]; \
  }
#define EIGHT_TIMES(code) code code code code code code code code

BANKS(uint, 4)
BANKS(uint2, 8)
BANKS(uint4, 16)
