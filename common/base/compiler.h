/* The few compiler extensions we use, all of them common to gcc and clang. */
#ifndef COMMON_BASE_COMPILER_H
#define COMMON_BASE_COMPILER_H

#include <limits.h> /* any header of the C library defines __GLIBC__, if that is the library */

#define MUST_USE __attribute__((warn_unused_result))
#define PRINTF_LIKE(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Compiles a static function once per instruction set; the loader picks the best that the
 * processor has. Helpers must be inlined into it to share the benefit. That choice needs
 * glibc's indirect functions; with another library, such as musl, CFLAGS alone decide. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(NO_CLONES)
#define VECTORISED __attribute__((target_clones("avx512f", "avx2", "default")))
#else
#define VECTORISED
#endif

#define ALWAYS_INLINE static inline __attribute__((always_inline))

#endif
