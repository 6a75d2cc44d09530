package dev.chandler.tofu;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.function.BiPredicate;
import java.util.function.BooleanSupplier;

/**
 * Something that the cloud has on a resource, and that grants access or deletes data, such as a
 * role's policy. The provider shows no drift for one that no resource block names.
 *
 * @param name tells it from the others, and is stored
 * @param content for users, who may have to put it back; empty if its name says all
 * @param stays whether it neither grants nor deletes, and so is never removed; it may ask the cloud
 * @param isSetBy whether a resource of the stack is this very thing
 */
public record Attachment(
    String name,
    String content,
    BooleanSupplier stays,
    BiPredicate<String, JsonNode> isSetBy,
    Runnable remove) {}
