template <int N>
void scale(float* p);
