package dev.chandler.core;

/**
 * What people have asked of one pass, beyond the spec.
 *
 * @param recheck whether to plan and prove even the stages that have not changed
 * @param approval the id of the one plan that may lose data; empty if none
 */
public record Orders(boolean recheck, String approval, Adoption adoption) {}
