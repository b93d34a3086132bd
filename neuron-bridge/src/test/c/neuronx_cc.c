// The stand-in neuronx-cc. It decodes the HLO by itself, and takes only a sound add or dot of two parameters.
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "machine.h"

// A field: a number, or else some bytes.
struct field {
    const unsigned char *at, *end;
    long number;
};

static void require(bool holds, const char *what) {
    if (!holds) exit(violation(70, "neuronx-cc needs %s", what));
}

static long varint(struct field *rest) {
    long value = 0;
    for (int shift = 0;; shift += 7) {
        require(rest->at < rest->end, "whole numbers");
        value |= (long)(*rest->at & 127) << shift;
        if (!(*rest->at++ & 128)) return value;
    }
}

// The so-manyth field with this number, or an empty one.
static struct field field(struct field message, int number, int which) {
    while (message.at < message.end) {
        long tag = varint(&message), value = varint(&message);
        struct field found = {.number = value};
        require((tag & 7) == 0 || (tag & 7) == 2, "only numbers and bytes");
        if (tag & 7) found = (struct field){message.at, message.at += value, 0};
        require(message.at <= message.end, "whole fields");
        if (tag >> 3 == number && !which--) return found;
    }
    return (struct field){0};
}

static bool holds(struct field found, const char *bytes, size_t count) {
    return (size_t)(found.end - found.at) == count && !memcmp(found.at, bytes, count);
}
#define IS(found, literal) holds(found, literal, sizeof literal - 1)

struct matrix {
    long type, rows, columns;
};

static struct matrix shape_of(struct field instruction) {
    struct field shape = field(instruction, 3, 0), dimensions = field(shape, 3, 0);
    require(IS(field(field(shape, 5, 0), 1, 0), "\1\0"), "row-major layouts");
    long rows = varint(&dimensions);
    return (struct matrix){field(shape, 2, 0).number, rows, varint(&dimensions)};
}

static const char *option(char **arguments, const char *name, const char *otherwise) {
    for (; arguments[1]; arguments++) {
        if (!strcmp(*arguments, name)) return arguments[1];
    }
    return otherwise;
}

static void compile(struct field module, char **arguments) {
    struct field entry = field(module, 3, 0), operation = field(entry, 2, 2), root = field(entry, 2, 3);
    require(IS(field(module, 2, 0), "main") && field(module, 4, 0).at, "an entry and its shape");
    require(field(entry, 6, 0).number == field(root, 35, 0).number && IS(field(root, 36, 0), "\2"), "a root");
    require(IS(field(operation, 36, 0), "\0\1") && field(field(entry, 2, 1), 9, 0).number == 1, "two parameters");
    struct matrix a = shape_of(field(entry, 2, 0)), b = shape_of(field(entry, 2, 1)), c = shape_of(operation);
    require(a.type == b.type && a.type == c.type && a.rows == c.rows && b.columns == c.columns, "shapes that agree");
    bool dot = IS(field(operation, 2, 0), "dot");
    struct field contracted = field(operation, 30, 0);
    require(dot ? a.columns == b.rows && IS(field(contracted, 1, 0), "\1") && IS(field(contracted, 2, 0), "\0")
                : IS(field(operation, 2, 0), "add") && a.columns == c.columns && b.rows == c.rows,
            "an add or a plain dot");
    const char *target = option(arguments, "--target", ""), *size = option(arguments, "--logical-nc-config", NULL);
    require(!size || !strcmp(target, "trn2"), "no core size for this target");
    if (dot && a.type == (long)setting("refused_type", 0)) {
        fputs("a warning\n[NCC_EVRF051] ERROR: this data type is not supported\nsee the log\n", stderr);
        exit(70);
    }
    FILE *neff = fopen(option(arguments, "--output", "file.neff"), "w"), *log = fopen("log-neuron-cc.txt", "w");
    require(neff && log, "a folder to write in");
    fprintf(neff, "NEFF %s %s %s %ld %ld %ld %ld\n", target, size ? size : strcmp(target, "trn2") ? "1" : "2",
            dot ? "dot" : "add", a.type, c.rows / (long)setting("shrunk_by", 1), c.columns, a.columns);
}

int main(int count, char **arguments) {
    if (count == 2 && !strcmp(arguments[1], "--version")) {
        fprintf(stderr, "NeuronX Compiler version 0.%d+stand-in\n\nPython version 3.10\n", (int)setting("compiler", 1));
        return 0;
    }
    require(!setting("cached_only", 0), "no call, since the cache has this graph");
    require(count > 2 && !strcmp(arguments[1], "compile") && !strcmp(option(arguments, "--framework", ""), "XLA"), "XLA");
    require(!strcmp(option(arguments, "--auto-cast", ""), "none"), "--auto-cast none");
    static unsigned char bytes[4096];
    FILE *hlo = fopen(arguments[2], "rb");
    require(hlo, "its input");
    compile((struct field){bytes, bytes + fread(bytes, 1, sizeof bytes, hlo), 0}, arguments);
}
