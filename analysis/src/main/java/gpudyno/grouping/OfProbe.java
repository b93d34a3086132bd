package gpudyno.grouping;

/** Something that belongs to one measurement id. */
public interface OfProbe {
    String id();
}
