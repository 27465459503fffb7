/* What libstdc++'s containers call in its shared library. `std::f` goes to
 * `__offloadcc_f`, and the member `C::f` to `__offloadcc_C_f`. Their types are
 * not declared yet, so each is a template. Its arguments are the types of the
 * first parameter or `this`, of the result, and of the other parameters, for as
 * many as it takes. */

extern "C++" {

#define __offloadcc_for(T)                                                     \
  template <class T, class __Result> __offloadcc_define __Result

/* Red-black trees. The header's parent is the root, and its children are the
 * first and the last node. The root's parent is the header, which is red. */

template <class __Node>
__offloadcc_define bool __offloadcc_is_red(__Node *__n) {
  return __n && !__n->_M_color;
}

template <class __Node>
__offloadcc_define void __offloadcc_paint(__Node *__n, bool __black) {
  __n->_M_color = (__typeof__(__n->_M_color))__black;
}

template <class __Node>
__offloadcc_define __Node *__offloadcc_child(const __Node *__n, bool __right) {
  return __right ? __n->_M_right : __n->_M_left;
}

template <class __Node>
__offloadcc_define void __offloadcc_adopt(__Node *__n, bool __right,
                                          __Node *__child) {
  if (__right)
    __n->_M_right = __child;
  else
    __n->_M_left = __child;
  if (__child)
    __child->_M_parent = __n;
}

template <class __Node>
__offloadcc_define __Node *__offloadcc_outermost(__Node *__n, bool __right) {
  while (__Node *__next = __offloadcc_child(__n, __right))
    __n = __next;
  return __n;
}

template <class __Node>
__offloadcc_define __Node *__offloadcc_neighbour(__Node *__n, bool __right) {
  if (__Node *__below = __offloadcc_child(__n, __right))
    return __offloadcc_outermost(__below, !__right);
  __Node *__above = __n->_M_parent;
  while (__n == __offloadcc_child(__above, __right)) {
    __n = __above;
    __above = __n->_M_parent;
  }
  /* If the root is the last node, the climb has passed the header. */
  return __offloadcc_child(__n, __right) == __above ? __n : __above;
}

__offloadcc_for(__Link) __offloadcc__Rb_tree_increment(__Link __n) {
  return __offloadcc_neighbour(__n, true);
}

__offloadcc_for(__Link) __offloadcc__Rb_tree_decrement(__Link __n) {
  if (!__n->_M_color && __n->_M_parent->_M_parent == __n)
    return __n->_M_right;
  return __offloadcc_neighbour(__n, false);
}

/* Hangs `__with`, which may be null, where `__old` hangs. */
template <class __Node>
__offloadcc_define void __offloadcc_replace(__Node *__old, __Node *__with,
                                            __Node &__header) {
  __Node *__above = __old->_M_parent;
  if (__above != &__header)
    return __offloadcc_adopt(__above, __above->_M_right == __old, __with);
  __header._M_parent = __with;
  if (__with)
    __with->_M_parent = __above;
}

/* Moves a node down to one side, and its other child up. */
template <class __Node>
__offloadcc_define void __offloadcc_rotate(__Node *__n, bool __right,
                                           __Node &__header) {
  __Node *__rising = __offloadcc_child(__n, !__right);
  __offloadcc_replace(__n, __rising, __header);
  __offloadcc_adopt(__n, !__right, __offloadcc_child(__rising, __right));
  __offloadcc_adopt(__rising, __right, __n);
}

template <class __Left, class __Result, class __Link>
__offloadcc_define void __offloadcc__Rb_tree_insert_and_rebalance(
    __Left __left, __Link __n, __Link __above, __typeof__(*__n) &__header) {
  __n->_M_left = __n->_M_right = 0;
  __offloadcc_paint(__n, false);
  if (__above == &__header) {
    __header._M_parent = __header._M_left = __header._M_right = __n;
    __n->_M_parent = __above;
  } else {
    __offloadcc_adopt(__above, !__left, __n);
    if (__left && __above == __header._M_left)
      __header._M_left = __n;
    if (!__left && __above == __header._M_right)
      __header._M_right = __n;
  }
  while (__n != __header._M_parent && __offloadcc_is_red(__n->_M_parent)) {
    __Link __parent = __n->_M_parent, __top = __parent->_M_parent;
    const bool __side = __top->_M_right == __parent;
    const __Link __uncle = __offloadcc_child(__top, !__side);
    __offloadcc_paint(__top, false);
    if (__offloadcc_is_red(__uncle)) {
      __offloadcc_paint(__parent, true);
      __offloadcc_paint(__uncle, true);
      __n = __top;
      continue;
    }
    if (__n == __offloadcc_child(__parent, !__side)) {
      __offloadcc_rotate(__parent, __side, __header);
      __parent = __n;
    }
    __offloadcc_paint(__parent, true);
    __offloadcc_rotate(__top, !__side, __header);
    break;
  }
  __offloadcc_paint(__header._M_parent, true);
}

/* The paths through `__n`, a child of `__above` that may be null, have lost a
 * black node. */
template <class __Node>
__offloadcc_define void __offloadcc_add_black(__Node *__n, __Node *__above,
                                              __Node &__header) {
  while (__above != &__header && !__offloadcc_is_red(__n)) {
    const bool __side = __above->_M_left != __n;
    __Node *__other = __offloadcc_child(__above, !__side);
    if (__offloadcc_is_red(__other)) {
      __offloadcc_paint(__other, true);
      __offloadcc_paint(__above, false);
      __offloadcc_rotate(__above, __side, __header);
      __other = __offloadcc_child(__above, !__side);
    }
    __Node *__near = __offloadcc_child(__other, __side);
    __Node *__far = __offloadcc_child(__other, !__side);
    if (!__offloadcc_is_red(__far)) {
      if (!__offloadcc_is_red(__near)) {
        __offloadcc_paint(__other, false);
        __n = __above;
        __above = __n->_M_parent;
        continue;
      }
      __offloadcc_rotate(__other, !__side, __header);
      __far = __other;
      __other = __near;
    }
    __other->_M_color = __above->_M_color;
    __offloadcc_paint(__above, true);
    __offloadcc_paint(__far, true);
    return __offloadcc_rotate(__above, __side, __header);
  }
  if (__n)
    __offloadcc_paint(__n, true);
}

__offloadcc_for(__Link)
    __offloadcc__Rb_tree_rebalance_for_erase(__Link __n,
                                             __typeof__(*__n) &__header) {
  /* A node with two children gives its place to the next, which has fewer. */
  const __Link __leaving = __n->_M_left && __n->_M_right
                               ? __offloadcc_outermost(__n->_M_right, false)
                               : __n;
  const __Link __orphan = __offloadcc_child(__leaving, !__leaving->_M_left);
  const bool __was_black = __leaving->_M_color;
  __Link __above = __leaving->_M_parent;
  if (__header._M_left == __n)
    __header._M_left =
        __orphan ? __offloadcc_outermost(__orphan, false) : __above;
  if (__header._M_right == __n)
    __header._M_right =
        __orphan ? __offloadcc_outermost(__orphan, true) : __above;
  __offloadcc_replace(__leaving, __orphan, __header);
  if (__leaving != __n) {
    __offloadcc_replace(__n, __leaving, __header);
    __offloadcc_adopt(__leaving, false, __n->_M_left);
    __offloadcc_adopt(__leaving, true, __n->_M_right);
    __leaving->_M_color = __n->_M_color;
    if (__above == __n)
      __above = __leaving;
  }
  if (__was_black)
    __offloadcc_add_black(__orphan, __above, __header);
  return __n;
}

/* Lists, which are rings through a header */

template <class __Node>
__offloadcc_define void __offloadcc_link(__Node *__first, __Node *__second) {
  __first->_M_next = __second;
  __second->_M_prev = __first;
}

__offloadcc_for(__Link)
    __offloadcc__List_node_base__M_hook(__Link __n, __Link __before) {
  __offloadcc_link(__before->_M_prev, __n);
  __offloadcc_link(__n, __before);
}

__offloadcc_for(__Link) __offloadcc__List_node_base__M_unhook(__Link __n) {
  __offloadcc_link(__n->_M_prev, __n->_M_next);
}

__offloadcc_for(__Link)
    __offloadcc__List_node_base__M_transfer(__Link __before, __Link __first,
                                            __Link __end) {
  if (__before == __end)
    return;
  const __Link __last = __end->_M_prev;
  __offloadcc_link(__first->_M_prev, __end);
  __offloadcc_link(__before->_M_prev, __first);
  __offloadcc_link(__last, __before);
}

__offloadcc_for(__Link)
    __offloadcc__List_node_base__M_reverse(__Link __header) {
  __Link __n = __header;
  do {
    const __Link __next = __n->_M_next;
    __n->_M_next = __n->_M_prev;
    __n = __n->_M_prev = __next;
  } while (__n != __header);
}

template <class __Node, class __Result>
__offloadcc_define void __offloadcc__List_node_base_swap(__Node &__a,
                                                         __Node &__b) {
  typedef __typeof__(__a._M_next) __Link;
  const __Link __first[] = {__a._M_next, __b._M_next};
  const __Link __last[] = {__a._M_prev, __b._M_prev};
  for (int __k = 0; __k < 2; __k++) {
    const __Link __from = __k ? &__b : &__a, __to = __k ? &__a : &__b;
    const bool __empty = __first[__k] == __from;
    __offloadcc_link(__to, __empty ? __to : __first[__k]);
    __offloadcc_link(__empty ? __to : __last[__k], __to);
  }
}

/* Hash tables. The order of their elements follows from the hash and from the
 * number of buckets, so both must be the host's. */

/* A variant of MurmurHash64A. */
__offloadcc_for(__Bytes)
    __offloadcc__Hash_bytes(__Bytes __bytes, __Result __size, __Result __seed) {
  const __Result __factor = (__Result)0xc6a4a793 << 32 | 0x5bd1e995;
  __Result __hash = __seed ^ __size * __factor;
  for (__Result __at = 0; __at < __size; __at += 8) {
    __Result __word = 0;
    for (__Result __k = 0; __k < 8 && __at + __k < __size; __k++)
      __word |= (__Result)((const __offloadcc_byte *)__bytes)[__at + __k]
                << 8 * __k;
    if (__at + 8 <= __size) {
      __word *= __factor;
      __word = (__word ^ __word >> 47) * __factor;
    }
    __hash = (__hash ^ __word) * __factor;
  }
  __hash = (__hash ^ __hash >> 47) * __factor;
  return __hash ^ __hash >> 47;
}

/* The library's own table, as far as 2^32. */
extern const unsigned long
    __offloadcc_bucket_counts[256] __asm__("_ZNSt8__detail12__prime_listE");

__offloadcc_for(__Policy)
    __offloadcc__Prime_rehash_policy__M_next_bkt(__Policy __policy,
                                                 __Result __least) {
  if (__least == 0)
    return 1;
  int __at = 0;
  while (__at < 255 && __offloadcc_bucket_counts[__at] < __least)
    __at++;
  const __Result __count = __offloadcc_bucket_counts[__at];
  __policy->_M_next_resize =
      (__Result)((double)__count * __policy->_M_max_load_factor);
  return __count;
}

__offloadcc_for(__Policy)
    __offloadcc__Prime_rehash_policy__M_need_rehash(__Policy __policy,
                                                    __offloadcc_size __buckets,
                                                    __offloadcc_size __held,
                                                    __offloadcc_size __added) {
  __Result __grow;
  __offloadcc_size __count = __held + __added;
  if (__count <= __policy->_M_next_resize)
    return __grow;
  if (__policy->_M_next_resize == 0 && __count < 11)
    __count = 11;
  const double __load = __policy->_M_max_load_factor;
  const __offloadcc_size __needed =
      (__offloadcc_size)((double)__count / __load);
  __grow.first = __needed >= __buckets;
  if (__grow.first)
    __grow.second =
        __offloadcc__Prime_rehash_policy__M_next_bkt<__Policy,
                                                     __offloadcc_size>(
            __policy, __needed < 2 * __buckets ? 2 * __buckets : __needed + 1);
  else
    __policy->_M_next_resize = (__offloadcc_size)((double)__buckets * __load);
  return __grow;
}
}
