// Reads a whole buffer of random data, and all but never writes.
kernel void evict(global uint4* data) {
  if (all(data[get_global_id(0)] == 0)) data[0].x = 1;
}
