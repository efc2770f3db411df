// OpenMP 2.0, which is what MSVC has.
#pragma once

typedef void* omp_lock_t;
typedef void* omp_nest_lock_t;

#ifdef __cplusplus
extern "C" {
#endif
int omp_get_num_threads(void), omp_get_max_threads(void), omp_get_thread_num(void), omp_get_num_procs(void);
int omp_in_parallel(void), omp_get_dynamic(void), omp_get_nested(void);
void omp_set_num_threads(int), omp_set_dynamic(int), omp_set_nested(int);
double omp_get_wtime(void), omp_get_wtick(void);
void omp_init_lock(omp_lock_t*), omp_destroy_lock(omp_lock_t*), omp_set_lock(omp_lock_t*), omp_unset_lock(omp_lock_t*);
void omp_init_nest_lock(omp_nest_lock_t*), omp_destroy_nest_lock(omp_nest_lock_t*);
void omp_set_nest_lock(omp_nest_lock_t*), omp_unset_nest_lock(omp_nest_lock_t*);
int omp_test_lock(omp_lock_t*), omp_test_nest_lock(omp_nest_lock_t*);
#ifdef __cplusplus
}
#endif
