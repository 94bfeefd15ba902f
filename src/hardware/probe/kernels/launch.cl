kernel void empty(void) {}

// Keeps the device busy with a chain of arithmetic.
kernel void spin(global uint* out, uint steps) {
  uint value = get_global_id(0);
  for (uint step = 0; step < steps; ++step) value = (value ^ value >> 15) * 0x9e3779b1u + step;
  if (value == steps) out[0] = value;
}
