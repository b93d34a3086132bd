// The peer for memory.triad: plain CUDA triads on GPU 0, of which the fastest is timed again and printed in GB/s.
// Usage: triad BYTES_PER_ARRAY, a whole number of MiB
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <functional>
#include <vector>

const int LAUNCHES_PER_SAMPLE = 4;

void check(cudaError_t status) {
    if (status != cudaSuccess) {
        fprintf(stderr, "triad: %s\n", cudaGetErrorString(status));
        exit(1);
    }
}

__device__ size_t item() { return (size_t)blockIdx.x * blockDim.x + threadIdx.x; }
__device__ float value(size_t index, unsigned odd) { return (float)((unsigned)index * odd >> 11); }
__device__ float sum(float b, float c) { return b + 3 * c; }
__device__ float2 sum(float2 b, float2 c) { return {sum(b.x, c.x), sum(b.y, c.y)}; }
__device__ float4 sum(float4 b, float4 c) { return {sum(b.x, c.x), sum(b.y, c.y), sum(b.z, c.z), sum(b.w, c.w)}; }

__global__ void fill(float *a, float *b, float *c) {
    a[item()] = -1;
    b[item()] = value(item(), 0x9E3779B1u);
    c[item()] = value(item(), 0x85EBCA6Bu);
}

__global__ void verify(const float *a, const float *b, const float *c) {
    if (a[item()] != sum(b[item()], c[item()])) __trap();
}

template <typename Word, int words, bool streaming>
__global__ void triad(Word *__restrict__ a, const Word *__restrict__ b, const Word *__restrict__ c) {
#pragma unroll
    for (int i = 0; i < words; i++) {
        size_t at = ((size_t)blockIdx.x * words + i) * blockDim.x + threadIdx.x;
        if (streaming) {
            __stcs(a + at, sum(b[at], c[at]));
        } else {
            a[at] = sum(b[at], c[at]);
        }
    }
}

struct Arrays {
    size_t bytes;
    float *a, *b, *c;
};

using Launch = std::function<void()>;

template <typename Word, int words>
void add(std::vector<Launch> &variants, Arrays arrays) {
    for (auto kernel : {triad<Word, words, false>, triad<Word, words, true>}) {
        for (unsigned threads : {128, 256, 512, 1024}) {
            unsigned blocks = arrays.bytes / sizeof(Word) / words / threads;
            variants.push_back([=] { kernel<<<blocks, threads>>>((Word *)arrays.a, (Word *)arrays.b, (Word *)arrays.c); });
        }
    }
}

// An untimed launch before each sample hides the submission.
float median_milliseconds(const Launch &launch, int samples) {
    cudaEvent_t start, stop;
    check(cudaEventCreate(&start));
    check(cudaEventCreate(&stop));
    std::vector<float> times(samples);
    for (float &time : times) {
        launch();
        check(cudaEventRecord(start));
        for (int i = 0; i < LAUNCHES_PER_SAMPLE; i++) launch();
        check(cudaGetLastError());
        check(cudaEventRecord(stop));
        check(cudaEventSynchronize(stop));
        check(cudaEventElapsedTime(&time, start, stop));
    }
    check(cudaEventDestroy(start));
    check(cudaEventDestroy(stop));
    std::sort(times.begin(), times.end());
    return times[samples / 2] / LAUNCHES_PER_SAMPLE;
}

int main(int count, char **arguments) {
    Arrays arrays = {count == 2 ? strtoull(arguments[1], nullptr, 10) : 0};
    if (arrays.bytes == 0 || arrays.bytes % (1 << 20)) {
        fprintf(stderr, "Usage: triad BYTES_PER_ARRAY, a whole number of MiB\n");
        return 2;
    }
    for (float **array : {&arrays.a, &arrays.b, &arrays.c}) check(cudaMalloc(array, arrays.bytes));
    unsigned blocks = arrays.bytes / sizeof(float) / 256;
    fill<<<blocks, 256>>>(arrays.a, arrays.b, arrays.c);

    std::vector<Launch> variants;
    add<float, 4>(variants, arrays);
    add<float2, 2>(variants, arrays);
    add<float4, 1>(variants, arrays);
    add<float4, 2>(variants, arrays);
    add<float4, 4>(variants, arrays);
    std::vector<float> times;
    for (const Launch &variant : variants) times.push_back(median_milliseconds(variant, 3));

    fill<<<blocks, 256>>>(arrays.a, arrays.b, arrays.c);
    float best = median_milliseconds(variants[std::min_element(times.begin(), times.end()) - times.begin()], 7);
    verify<<<blocks, 256>>>(arrays.a, arrays.b, arrays.c);
    check(cudaDeviceSynchronize());
    printf("%.2f\n", 3.0 * arrays.bytes / best / 1e6);
}
