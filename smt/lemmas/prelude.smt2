; What the lemmas have in common. A lemma is a definition named after its rule, which holds for all values of these.
; To check one:  (cat prelude.smt2 divide.smt2; echo '(assert (not divide.nested.1)) (check-sat)') | z3 -in
;
; Words have six bits. A narrower value is the low bits of a word, so that widths and positions are symbolic too.
(define-sort Word () (_ BitVec 6))
(declare-const x Word) (declare-const y Word) (declare-const z Word) (declare-const u Word)
; Constants; then widths, positions and amounts.
(declare-const j Word) (declare-const k Word) (declare-const m Word)
(declare-const i Word) (declare-const n Word) (declare-const p Word)
(declare-const a Bool) (declare-const b Bool) (declare-const c Bool) (declare-const d Bool)

(define-fun zero () Word #b000000)
(define-fun one () Word #b000001)
(define-fun ones () Word #b111111)
(define-fun width () Word #b000110)
(define-fun sign-bit () Word #b100000)
(define-fun negative ((v Word)) Bool (bvslt v zero))
(define-fun flag ((v Bool)) Word (ite v one zero))
(define-fun is-width ((w Word)) Bool (and (bvule one w) (bvule w width)))
(define-fun power ((w Word)) Word (bvshl one w))
(define-fun zext ((v Word) (w Word)) Word (bvand v (bvsub (power w) one)))
(define-fun sext ((v Word) (w Word)) Word (bvashr (bvshl v (bvsub width w)) (bvsub width w)))
; `w` bits of `v` from bit `low`; and `high` in front of the `w` bits of `low`.
(define-fun slice ((v Word) (low Word) (w Word)) Word (zext (bvlshr v low) w))
(define-fun join ((high Word) (low Word) (w Word)) Word (bvor (bvshl high w) (zext low w)))
; Whether `low + w` bits fit in a word.
(define-fun is-slice ((low Word) (w Word)) Bool (and (is-width w) (bvule low (bvsub width w))))
; The interval from `low` to `low + span`, which may wrap.
(define-fun within ((v Word) (low Word) (span Word)) Bool (bvule (bvsub v low) span))

; A rule that is the same for several operations is stated once, for whichever these choose.
(declare-const signed Bool) (declare-const first Bool) (declare-const second Bool)
(define-fun and-or ((v Word) (w Word)) Word (ite first (bvand v w) (bvor v w)))
(define-fun or-and ((v Word) (w Word)) Word (ite first (bvor v w) (bvand v w)))
(define-fun bitwise ((v Word) (w Word)) Word (ite second (bvxor v w) (and-or v w)))
(define-fun sum-product ((v Word) (w Word)) Word (ite first (bvadd v w) (bvmul v w)))
(define-fun ext ((v Word) (w Word)) Word (ite signed (sext v w) (zext v w)))
(define-fun less ((v Word) (w Word)) Bool (ite signed (bvslt v w) (bvult v w)))
(define-fun at-most ((v Word) (w Word)) Bool (not (less w v)))
(define-fun least () Word (ite signed sign-bit zero))
(define-fun quotient ((v Word) (w Word)) Word (ite signed (bvsdiv v w) (bvudiv v w)))
(define-fun remainder ((v Word) (w Word)) Word (ite signed (bvsrem v w) (bvurem v w)))
(define-fun division ((v Word) (w Word)) Word (ite first (quotient v w) (remainder v w)))

; The integers, with room for any product of two words.
(define-sort Integer () (_ BitVec 14))
(define-fun natural ((v Word)) Integer ((_ zero_extend 8) v))
(define-fun integer ((v Word)) Integer ((_ sign_extend 8) v))
(define-fun number ((v Word)) Integer (ite signed (integer v) (natural v)))
(define-fun word ((v Integer)) Word ((_ extract 5 0) v))
(define-fun fits ((v Integer)) Bool (= v (number (word v))))
