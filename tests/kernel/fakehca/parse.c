// SPDX-License-Identifier: GPL-2.0 OR MIT
/* The KEY=VALUE words of commands. */

#include "fakehca.h"

/* If word is "KEY=VALUE", gives VALUE. */
const char *value_of(const char *word, const char *key)
{
	size_t length = str_has_prefix(word, key);

	return length && word[length] == '=' ? word + length + 1 : NULL;
}

int parse_text(const char *word, const char *key, char *out, size_t size)
{
	const char *text = value_of(word, key);

	if (!text)
		return -ENOKEY;
	return strscpy(out, text, size) < 0 ? -EINVAL : 0;
}

int parse_number(const char *word, const char *key, u32 low, u32 high, u32 *out)
{
	const char *text = value_of(word, key);
	u32 value;

	if (!text)
		return -ENOKEY;
	if (kstrtou32(text, 0, &value) || value < low || value > high)
		return -EINVAL;
	WRITE_ONCE(*out, value);
	return 0;
}

int parse_choice(const char *word, const char *key, const char *const *names, u32 *out)
{
	const char *text = value_of(word, key);
	int index = text ? match_string(names, -1, text) : -ENOKEY;

	if (index >= 0)
		*out = index;
	return min(index, 0);
}

/* "NAME=N" or "NAME+=N" */
int parse_counter(const char *word, const char *name, u64 *out)
{
	size_t length = str_has_prefix(word, name);
	bool add = word[length] == '+';
	u64 value;

	if (!length || word[length + add] != '=')
		return -ENOKEY;
	if (kstrtou64(word + length + add + 1, 0, &value))
		return -EINVAL;
	WRITE_ONCE(*out, add ? *out + value : value);
	return 0;
}
