/** DynamoDB: the gateway authorizes each call, and moto carries it out. */
@NullMarked
package dev.chandler.sandbox.dynamodb;

import org.jspecify.annotations.NullMarked;
