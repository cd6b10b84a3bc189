_Noreturn void too_many_axes(void);

/* The index along each axis of the element at an offset. */
void unravel(int offset, int axes, const int *restrict stride, int *restrict index) {
  if (axes > 3) too_many_axes();
  for (int axis = 1; axis < axes; axis++) index[axis] = offset % stride[axis - 1] / stride[axis];
}
