; The factor is m, the shift n and the divisor k, which is 2^n / m rounded up. x is between -i and j.
(define-fun unit () Integer (bvshl (natural one) (natural n)))
(define-fun excess () Integer (bvsub (bvmul (natural m) (natural k)) unit))
(define-fun overshoot ((limit Word)) Integer (bvmul (natural (bvsub limit (bvurem (bvadd limit one) k))) excess))
(define-fun is-exact () Bool
  (and (bvule n #b001010) (bvult j sign-bit) (bvugt k #b000010) (bvule k j)
       (bvsgt excess (natural zero)) (bvslt excess (natural m)) (bvslt (overshoot j) unit)))
(define-fun scaled () Word (word (bvashr (bvmul (integer x) (natural m)) (natural n))))
(define-fun magic.unsigned_quotient.1 () Bool (=> (and is-exact (bvule x j)) (= scaled (bvudiv x k))))
; A factor with a bit too many is made up for by an addition that cannot carry.
(define-fun magic.unsigned_quotient.2 () Bool
  (=> (bvule y x) (= (bvadd y (bvlshr (bvsub x y) one)) (word (bvlshr (bvadd (natural x) (natural y)) (natural one))))))
; For x that is not negative, this is the lemma above.
(define-fun magic.signed_quotient () Bool
  (=> (and (= j k) is-exact (bvule k i) (bvule i sign-bit) (bvsle (overshoot i) unit) (negative x) (bvsle (bvneg i) x))
      (= (bvadd scaled one) (bvsdiv x k))))
; m is the inverse of the odd j, and the divisor k is j shifted by n.
(define-fun is-inverse () Bool
  (and (= (bvmul j m) one) (distinct j one) (bvule j (bvlshr (bvnot sign-bit) n)) (= k (bvshl j n))))
(define-fun most () Word (bvudiv (bvnot sign-bit) k))
(define-fun rotated ((bias Word)) Word (join (bvmul x m) (bvadd (bvlshr (bvmul x m) n) bias) (bvsub width n)))
(define-fun magic.divisibility.1 () Bool
  (=> (and is-inverse (= n zero) (= z (bvmul i k)) (bvult z k))
      (= (within (bvmul x m) i (bvudiv (bvsub ones z) k)) (= (bvurem x k) z))))
(define-fun magic.divisibility.2 () Bool
  (=> is-inverse (and (= (bvule (rotated zero) (bvudiv ones k)) (= (bvurem x k) zero))
                      (= (bvule (rotated most) (bvadd most most)) (= (bvsrem x k) zero)))))
