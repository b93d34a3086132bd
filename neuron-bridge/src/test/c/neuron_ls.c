// The stand-in neuron-ls. With old_tools it leaves out what the tools before SDK 2.25 did.
#include <stdio.h>
#include <string.h>

#include "machine.h"

static void print_chip(int chip) {
    printf("{\"neuron_device\": %d, \"bdf\": \"0000:%02x:00.0\", \"nc_count\": %d, \"memory_size\": %ld,\n", chip,
           16 + chip, chip_cores(), core_bytes() * chip_cores());
    if (setting("trn2", 0)) printf(" \"logical_neuroncore_config\": %d,\n", core_size());
    if (!setting("old_tools", 0)) {
        printf(" \"instance_type\": \"%s.stand-in\", \"instance_id\": \"i-0secret\",\n", chip_family());
        printf(" \"cpu_affinity\": \"0-1023\", \"numa_node\": \"0\", \"neuroncore_ids\": [");
        for (int core = 0; core < chip_cores(); core++) printf("%s%d", core ? ", " : "", chip * chip_cores() + core);
        printf("],\n");
    }
    printf(" \"connected_to\": ");
    int listed = 0;
    for (int other = 0; other < chip_count(); other++) {
        if (are_neighbours(chip, other)) printf("%s%d", listed++ ? ", " : "[", other);
    }
    printf("%s, \"neuron_processes\": [%s]}", listed ? "]" : "null",
           chip == (int)setting("busy_chip", -1) ? "{\"pid\": 4242, \"command\": \"train --key secret\"}" : "");
}

int main(int count, char **arguments) {
    if (count != 2 || (strcmp(arguments[1], "--json-output") && strcmp(arguments[1], "-j"))) {
        puts("unknown flag");
        return 1;
    }
    if (setting("no_driver", 0)) {
        fputs("level=fatal msg=\"no neuron device found\"\n", stderr);
        return 1;
    }
    for (int chip = 0; chip < chip_count(); chip++) {
        printf(chip ? ",\n" : "[\n");
        print_chip(chip);
    }
    printf("\n]");
}
