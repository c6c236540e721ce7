package com.example.springshop;

import org.springframework.http.HttpStatus;
import org.springframework.http.ProblemDetail;
import org.springframework.web.bind.annotation.ExceptionHandler;
import org.springframework.web.bind.annotation.RestControllerAdvice;
import org.springframework.web.servlet.mvc.method.annotation.ResponseEntityExceptionHandler;

/** The usual catch-all. Refusals and timeouts pass it by, and leave as 429, 503 or 504. */
@RestControllerAdvice
class Errors extends ResponseEntityExceptionHandler {
  @ExceptionHandler
  ProblemDetail anything(Exception failure) {
    logger.error("A request failed", failure);
    return ProblemDetail.forStatusAndDetail(
        HttpStatus.INTERNAL_SERVER_ERROR, "Something went wrong");
  }
}
