"""The keys on which PHP's extractor and resolver agree."""

PHP = "php"
# Provided by each manifest.
COMPOSER = "php-composer"
