package dev.chandler.core;

/**
 * Identifies one installation of Chandler.
 *
 * @param cluster the UID of the namespace kube-system, which a backup does not carry over to
 *     another cluster
 */
public record Installation(String name, String cluster, LedgerKey key) {}
