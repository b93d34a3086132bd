/** NVML through JNA: wiring, settings and sensors. The library and each of its calls may be missing. */
@NullMarked
package gpudyno.cuda.nvml;

import org.jspecify.annotations.NullMarked;
