package gpudyno.measure;

import java.util.List;

/**
 * One process's place in a group.
 *
 * @param groupId the same for all of the group's processes, from {@link Backend#newGroupId}
 * @param devices the process's own indices of its devices, which take the ranks from {@code firstRank} on
 * @param ranks of the whole group
 * @param deadlineSeconds how long a collective may take before it counts as hung
 */
public record RankAssignment(String groupId, List<Integer> devices, int firstRank, int ranks, double deadlineSeconds) {}
