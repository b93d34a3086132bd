// The yardstick for cpu.triad: prints the median GB/s of an OpenMP triad on arrays of argv[1] bytes each.
// Like gpudyno, it runs for 3 s in 20 windows and counts the second half.
#include <omp.h>
#include <stdio.h>
#include <stdlib.h>

#define WINDOWS 20
#define WINDOW_SECONDS 0.15

static int ascending(const void *a, const void *b) {
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

int main(int count, char **arguments) {
    if (count != 2) return 2;
    size_t bytes = strtoull(arguments[1], NULL, 10), n = bytes / sizeof(double);
    double *restrict a = malloc(bytes), *restrict b = malloc(bytes), *restrict c = malloc(bytes), rates[WINDOWS];
#pragma omp parallel for
    for (size_t i = 0; i < n; i++) a[i] = 0, b[i] = i, c[i] = n - i;
    for (int window = 0; window < WINDOWS; window++) {
        double start = omp_get_wtime();
        int passes = 0;
        for (; omp_get_wtime() - start < WINDOW_SECONDS; passes++) {
#pragma omp parallel for
            for (size_t i = 0; i < n; i++) a[i] = b[i] + 3 * c[i];
        }
        rates[window] = 3.0 * bytes * passes / (omp_get_wtime() - start) / 1e9;
    }
    for (size_t i = 0; i < n; i++) {
        if (a[i] != i + 3.0 * (n - i)) return 1;
    }
    double *counted = rates + WINDOWS / 2;
    qsort(counted, WINDOWS / 2, sizeof *rates, ascending);
    printf("%f\n", (counted[WINDOWS / 4 - 1] + counted[WINDOWS / 4]) / 2);
}
