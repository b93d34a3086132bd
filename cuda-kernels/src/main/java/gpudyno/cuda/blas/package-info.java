/** Finds and loads cuBLAS, and offers each of its ways to multiply two matrices. */
@NullMarked
package gpudyno.cuda.blas;

import org.jspecify.annotations.NullMarked;
